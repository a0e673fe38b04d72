// Every page works without this script. It keeps a page up to date, and sends forms without leaving it.

import { keepTyping } from "./composer.js";
import { sendForms } from "./forms.js";
import { keepUpToDate } from "./live.js";
import { enhance } from "./parts.js";

keepUpToDate();
enhance(document.body);
sendForms();
keepTyping();
