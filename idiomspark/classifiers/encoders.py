"""Loads the encoder that a method of a model needs."""

from idiomspark.encoder import hub
from idiomspark.encoder.adapter import Adapter
from idiomspark.encoder.protocol import SpanEncoder
from idiomspark.storage.manifests import Arrays

_DELTA = "delta."  # before the names of a format 1 encoder's arrays


def load_encoder(
    method: str, adapter: Adapter | None, part: Arrays, name: str | None
) -> SpanEncoder:
    """`name` is the pretrained model's folder or hub name. Format 1 has no `adapter`."""
    if method == "large" and adapter:
        hub.require_extra("large", "the method `large`")
        from idiomspark.encoder.torch_encoder import TorchEncoder

        return TorchEncoder(adapter, name)
    from idiomspark.encoder.base import load_encoder_files
    from idiomspark.encoder.format1.delta import load_delta
    from idiomspark.encoder.format1.spans import Format1Encoder
    from idiomspark.encoder.onnx_encoder import OnnxEncoder

    files = load_encoder_files(name)
    if adapter:
        return OnnxEncoder(files, adapter)
    delta = {f.removeprefix(_DELTA): array for f, array in part.items() if f.startswith(_DELTA)}
    return Format1Encoder(files, delta or load_delta())
