import os

import pytest

os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ.setdefault("SPARK_SUBMIT_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def no_cloud():
    """No test asks Amazon for a bucket's region, or finds the developer's own keys."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pyarrow.fs.resolve_s3_region", lambda _: pytest.fail("asked Amazon"))
        for name in set(os.environ) - {"AWS_EC2_METADATA_DISABLED"}:
            if name.startswith(("AWS_", "AZURE_")):
                patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def spark():
    """One context for all tests. Jobs called through `cli.main` use it and leave it running."""
    from idiomspark.spark.context import spark_context

    # Two attempts for each task, so that retries can be tested.
    with spark_context("tests", {"spark.master": "local[2,2]"}) as context:
        yield context
