"""Hand a solver's jobs to the card."""

from dataclasses import replace

from graphfield.cuda import coarsening, stepper  # noqa: F401  # they register their versions
from graphfield.cuda.batch import to_card
from graphfield.solvers.job import Job


def on_card(job: Job) -> Job:
    return replace(job, batch=to_card(job.batch))
