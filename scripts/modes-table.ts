import { writeFileSync } from "node:fs";
import { modesPage } from "./modes-page.js";

writeFileSync("docs/modes.md", modesPage());
