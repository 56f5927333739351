import pytest
from cluster import local_cluster


@pytest.fixture(scope="session")
def spark():
    # More tasks than one merge takes, so that the tree has two levels.
    settings = {"spark.default.parallelism": "18", "spark.driver.maxResultSize": "64m"}
    with local_cluster(settings) as session:
        yield session
