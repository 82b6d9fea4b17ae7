import { watchDialogs } from "./dialogs.js";
import { watchKeys } from "./keys.js";
import { keepLive } from "./live.js";
import { watchNotices } from "./notices.js";
import { watchPage } from "./page.js";
import { watchPickers } from "./picker.js";
import { watchReading } from "./reading.js";

watchNotices();
watchPage();
watchDialogs();
watchPickers();
watchReading();
watchKeys();
keepLive();
