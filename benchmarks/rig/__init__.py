"""Real servers, databases and recordings, for the benchmarks and the tests."""
