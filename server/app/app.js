// The teacher's application: which page each address has, and what comes before any of them.

import { accountPage } from "./account.js";
import { session } from "./api.js";
import { assignmentPage } from "./assignment.js";
import { assignmentSettingsPage } from "./assignment_settings.js";
import { coursePage, studentsPage } from "./course.js";
import { courseSettingsPage } from "./course_settings.js";
import { coursesPage } from "./courses.js";
import { guardDownloads } from "./downloads.js";
import { enter, signInAgain } from "./entry.js";
import { filesPage } from "./files.js";
import { historyPage } from "./history.js";
import { librariesPage } from "./libraries.js";
import { watchSession } from "./masthead.js";
import { watchMenus } from "./menu.js";
import { resultPage } from "./result.js";
import { startRouter } from "./router.js";
import { erasurePage } from "./school_erasure.js";
import { schoolSettingsPage } from "./school_settings.js";
import { studentPage } from "./student.js";
import { teachersPage } from "./teachers.js";
import { guardUploads, uploadPage } from "./upload.js";

// A link that is pasted into an open tab changes only the fragment.
addEventListener("hashchange", () => location.hash.startsWith("#welcome/") && location.reload());
watchMenus();
guardDownloads();
guardUploads();

session.account = await enter();
session.renew = signInAgain;
watchSession();
startRouter([
  [/^(?:courses)?$/, coursesPage],
  [/^course\/(\d+)$/, coursePage],
  [/^course\/(\d+)\/students$/, studentsPage],
  [/^course\/(\d+)\/settings$/, courseSettingsPage],
  [/^student\/(\d+)$/, studentPage],
  [/^assignment\/(\d+)$/, assignmentPage],
  [/^assignment\/(\d+)\/result\/(\d+)\//, resultPage],
  [/^assignment\/(\d+)\/add$/, uploadPage],
  [/^assignment\/(\d+)\/files$/, filesPage],
  [/^assignment\/(\d+)\/history$/, historyPage],
  [/^assignment\/(\d+)\/settings$/, assignmentSettingsPage],
  [/^account$/, accountPage],
  [/^school$/, teachersPage],
  [/^school\/libraries$/, librariesPage],
  [/^school\/settings$/, schoolSettingsPage],
  [/^school\/erase$/, erasurePage],
]);
