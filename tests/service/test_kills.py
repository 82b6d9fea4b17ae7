from benchmarks import kills


def test_no_file_is_lost_doubled_or_parked_when_the_daemon_is_killed_again_and_again(office):
    assert kills.run(office, files=80, kills=4, seed=7) == []
