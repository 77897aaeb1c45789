"""A tiny random BERT with its tokenizer."""

WORDS = "[PAD] [UNK] [CLS] [SEP] . , ' the a he she it broke ice ship joke dr don t cow"


def tiny_tokenizer():
    import tokenizers

    vocabulary = {word: number for number, word in enumerate(WORDS.split())}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = tokenizers.normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return tokenizer.to_str()


def tiny_bert(folder, seed=0):
    import torch
    from transformers import BertConfig, BertModel

    torch.manual_seed(seed)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(WORDS.split()), num_hidden_layers=3, **sizes)
    BertModel(config).save_pretrained(folder)
    (folder / "tokenizer.json").write_text(tiny_tokenizer())
    return folder
