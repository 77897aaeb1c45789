import os

import pytest

os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ.setdefault("SPARK_SUBMIT_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_addoption(parser):
    purpose = "run the slow tests too, and fail where a test would skip"
    parser.addoption("--complete", action="store_true", help=purpose)


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("slow") and not config.getoption("complete"):
            item.add_marker(pytest.mark.skip(reason="slow: add --complete"))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _unless_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    return _unless_skipped((yield), collector.config)


def _unless_skipped(report, config):
    if report.skipped and config.getoption("complete") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"--complete: {report.longrepr[-1]}"
    return report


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
