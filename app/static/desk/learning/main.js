// The learning page: label what the bot could not answer, retrain, and choose the version that serves.

import { openDesk, showProblem } from "../frame.js";
import learningWords from "../words/learning.js";
import { loadGroups } from "./groups.js";
import { watchVersions } from "./versions.js";

await openDesk(learningWords);
watchVersions(() => loadGroups().catch(showProblem));
