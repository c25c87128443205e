"""Jobs and their workers, on both databases."""

import resource
import signal

import psutil
import pytest
import sqlalchemy as sa

from app.storage import job_queue
from cicerone import EvaluateJob, TrainJob
from cicerone.errors import CiceroneError, Conflict, Invalid, NotFound
from cicerone.runtime.job_records import JobRecords
from cicerone.wire.jobs import Grid
from tests.helpers import eventually, refusal

TRAINING = TrainJob(
    dialogues=150, evaluation_dialogues=30, seed=5, settings={"first_round": 30, "growth": 0}
)


class Workers:
    def __init__(self, site):
        self.site, self.processes, self.engine = site, [], site.engine(jobs=True)
        self.schema = "" if self.engine.dialect.name == "sqlite" else "dbos."
        self.add(2)

    def add(self, count):
        self.processes += [self.site.spawn("worker") for _ in range(count)]
        eventually(lambda: all(f"-{p.pid}-" in self.site.log() for p in self.processes))

    def _rows(self, column, table, job_id):
        query = f"SELECT {column} FROM {self.schema}{table} WHERE workflow_uuid = :id"
        with self.engine.connect() as connection:
            return connection.scalars(sa.text(query), {"id": job_id}).all()

    def of(self, job_id):
        [worker_id] = self._rows("executor_id", "workflow_status", job_id)
        return next(process for process in self.processes if f"-{process.pid}-" in worker_id)

    def checkpoints(self, job_id):
        query = sa.text("SELECT key FROM job_step_results WHERE job_id = :id")
        with self.engine.connect() as connection:
            return connection.scalars(query, {"id": job_id}).all()


@pytest.fixture(scope="module")
def workers(pair):
    running = Workers(pair[0])
    yield running
    for process in running.processes:
        process.kill()
        process.wait()
    running.engine.dispose()


@pytest.fixture(scope="module")
def undisturbed(pair, workers):
    """The checksum of what TRAINING gives."""
    client = pair[0].client
    return client.policies.get(client.jobs.run(TRAINING).policy).checksum


def under_way(site, request):
    job = site.client.jobs.start(request)
    eventually(lambda: site.client.jobs.get(job.id).progress.dialogues)
    return job


def result(site, job):
    return site.client.policies.get(site.client.jobs.wait(job.id).policy).checksum


def test_a_killed_workers_job_goes_on_from_its_checkpoint_on_another(site, workers, undisturbed):
    job = under_way(site, TRAINING)
    victim = workers.of(job.id)
    victim.kill()
    victim.wait()
    before = set(workers.checkpoints(job.id))
    assert before and site.client.jobs.get(job.id).status == "running"
    eventually(lambda: before < set(workers.checkpoints(job.id)))
    assert result(site, job) == undisturbed
    assert workers.of(job.id) is not victim
    eventually(lambda: not workers.checkpoints(job.id))
    workers.add(1)


def test_a_frozen_worker_loses_its_job_and_does_no_harm_on_waking(site, workers, undisturbed):
    if workers.engine.dialect.name == "sqlite":
        pytest.skip("frozen inside a transaction, it would hold SQLite's only write lock")
    job = under_way(site, TRAINING)
    sleeper = workers.of(job.id)
    sleeper.send_signal(signal.SIGSTOP)
    try:
        eventually(lambda: workers.of(job.id) is not sleeper, 90)
    finally:
        sleeper.send_signal(signal.SIGCONT)
    assert result(site, job) == undisturbed


def test_a_job_rides_out_a_server_restart(site, undisturbed):
    job = under_way(site, TRAINING)
    site.kill()
    site.start()
    assert result(site, job) == undisturbed


def test_a_job_rides_out_a_full_disk(site, workers, undisturbed):
    if workers.engine.dialect.name != "sqlite" or not hasattr(resource, "prlimit"):
        pytest.skip("takes a limit on the files that the worker itself writes")
    job = under_way(site, TRAINING)
    worker, unlimited = workers.of(job.id), resource.RLIM_INFINITY
    resource.prlimit(worker.pid, resource.RLIMIT_FSIZE, (1, unlimited))
    try:
        eventually(lambda: workers.of(job.id) is not worker)
    finally:
        resource.prlimit(worker.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert result(site, job) == undisturbed


def test_a_grid_fans_out_and_each_part_equals_the_job_alone(site, workers):
    jobs = site.client.jobs
    grid = Grid(policy=("eager", "handcrafted"), error_rate=(0, 0.4), seed=(1, 2))
    whole = jobs.run(EvaluateJob(dialogues=40, grid=grid))
    assert [(p.policy, p.request.error_rate, p.request.seed) for p in whole.parts] == [
        (policy, rate, seed)
        for policy in ("eager@1", "handcrafted@1")
        for rate in (0, 0.4)
        for seed in (1, 2)
    ]
    assert whole.progress.dialogues == whole.progress.total == 320
    assert len({workers.of(part.id) for part in whole.parts}) == 2
    assert jobs.all(1)[0].id == whole.id
    assert jobs.run(whole.parts[-1].request).metrics == whole.parts[-1].metrics


def test_cancelling_a_grid_frees_the_workers_and_drops_the_checkpoints(site, workers):
    jobs = site.client.jobs
    whole = under_way(
        site, TRAINING.model_copy(update={"dialogues": 5_000, "grid": Grid(seed=(1, 2, 3))})
    )
    cancelled = jobs.cancel(whole.id)
    assert {cancelled.status, *(part.status for part in cancelled.parts)} == {"cancelled"}
    quick = jobs.run(EvaluateJob(dialogues=5))
    eventually(lambda: not any(workers.checkpoints(part.id) for part in cancelled.parts))
    with pytest.raises(Conflict, match="already succeeded"):
        jobs.cancel(quick.id)


def test_cancelling_stops_a_fit(site, workers):
    if workers.engine.dialect.name != "sqlite":
        pytest.skip("the same on both databases, and slow")
    jobs = site.client.jobs
    endless = {"first_round": 30, "width": 512, "batch": 8192, "sweeps": 100, "epochs": 100}
    job = jobs.start(TrainJob(dialogues=30, settings=endless))
    eventually(lambda: jobs.get(job.id).status == "running")
    worker = psutil.Process(workers.of(job.id).pid)
    spent = worker.cpu_times().user
    eventually(lambda: worker.cpu_times().user > spent + 0.7)
    jobs.cancel(job.id)
    eventually(lambda: site.log().count(f"-{worker.pid}-") == 2)
    assert jobs.get(job.id).status == "cancelled"


def test_a_job_that_keeps_killing_its_worker_fails(site, workers):
    job = under_way(site, TRAINING)
    worker, records = workers.of(job.id), JobRecords(workers.engine)
    worker.kill()
    worker.wait()
    for _ in range(3):  # as if three more had started it and died
        records.count_start(job.id)
    with pytest.raises(CiceroneError, match="3 workers in a row died"):
        site.client.jobs.wait(job.id)
    workers.add(1)


def test_a_job_either_stores_its_policy_or_is_cancelled(site, workers):
    jobs, records = site.client.jobs, JobRecords(workers.engine)
    small = TRAINING.model_copy(update={"dialogues": 60})
    too_late = jobs.start(small.model_copy(update={"name": "stored-in-time"}))
    records.claim([too_late.id], "finish")
    with pytest.raises(Conflict, match="already storing"):
        jobs.cancel(too_late.id)
    just_in_time = jobs.start(small.model_copy(update={"name": "dropped"}))
    records.claim([just_in_time.id], "cancel")  # as a cancel does first, before any worker knows
    with pytest.raises(CiceroneError, match="cancelled"):
        jobs.wait(just_in_time.id)
    assert jobs.wait(too_late.id).policy == "stored-in-time@1"
    with pytest.raises(NotFound):
        site.client.policies.get("dropped")


def test_a_job_waits_for_a_town_that_only_another_server_has_yet(pair, workers):
    venues = b"name,type,area\nThe Anchor,bar,north\nThe Bell,bar,south\n"
    pair[1].operator.post("/v1/towns/new/import", files={"files": ("bars.csv", venues)})
    assert pair[1].client.jobs.run(EvaluateJob(town="new", dialogues=5)).metrics.dialogues == 5
    assert pair[0].client.say("a bar in the north", town="new").turn == 1


def test_a_failed_job_names_the_cause(site, workers):
    with pytest.raises(CiceroneError, match=r"2 of 2 parts failed.*widht"):
        site.client.jobs.run(TrainJob(settings={"widht": 3}, grid=Grid(seed=(1, 2))))


@pytest.mark.parametrize(
    ("job", "error"),
    [
        (TrainJob(town="atlantis"), NotFound),
        (TrainJob(grid=Grid(town=("demo", "atlantis"))), NotFound),
        (TrainJob(name="default"), Invalid),
        (EvaluateJob(policy="nobody"), NotFound),
        (EvaluateJob(grid=Grid(policy=("eager", "nobody"))), NotFound),
    ],
)
def test_a_job_that_cannot_run_is_refused_at_once(site, job, error):
    with pytest.raises(error):
        site.client.jobs.start(job)


def test_a_towns_jobs_are_found_behind_any_number_of_newer_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(job_queue, "PAGE", 2)
    queue = job_queue.JobQueue(f"sqlite:///{tmp_path}/jobs.db")
    jobs = [queue.submit(EvaluateJob(town=town)) for town in ["ely", *["york"] * 5]]
    assert [job.id for job in queue.latest(3, "ely")] == [jobs[0].id]
    assert (len(queue.latest(3, "york")), queue.latest(3, "bath")) == (3, [])
    queue.close()


def test_a_name_with_a_space_is_refused_in_words(server):
    response = server.operator.post("/v1/jobs", json={"kind": "train", "name": "my policy"})
    assert "with no spaces" in refusal(response, 422)
