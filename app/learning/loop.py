"""The parts of the learning loop that one server holds."""

from app.learning import background
from app.learning.live import LiveBot
from app.learning.shapes import BotVersion, LearningStatus, MessageGroups
from app.storage.database import Database
from app.storage.labels import Labels
from app.storage.training_runs import TrainingRuns
from app.storage.versions import Versions
from sangdam.runtime import Runtime


class Learning:
    def __init__(self, database: Database, runtime: Runtime, job: background.Job) -> None:
        self.versions = Versions(database)
        self.bot = LiveBot(self.versions, runtime)
        self._labels = Labels(database)
        self._runs = TrainingRuns(database)
        self._runtime = runtime
        self._job = job

    def groups(self) -> MessageGroups:
        from app.learning.unanswered import unanswered_groups  # with SciPy, which would slow each start

        return unanswered_groups(self._labels, self.bot.current.responder, self._runtime)

    def retrain(self, author: str) -> None:
        background.start(self._job, author, self._runs)

    def status(self) -> LearningStatus:
        training = self._runs.state()  # first, so that a run seen to have ended has its version listed
        *earlier, active = self.versions.state().history
        known = self.bot.current.responder.definition.intents
        return LearningStatus(
            pending_labels=len(self._labels.ids().difference(self.versions.get(active).labels)),
            pending_intents=[name for name in self._labels.new_intents() if name not in known],
            training=training,
            versions=[
                BotVersion.model_validate(vars(row) | {"active": row.number == active})
                for row in self.versions.newest_first()
            ],
            rollback_to=earlier[-1] if earlier else None,
        )
