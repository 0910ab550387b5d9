// Prints the cases with the command's answers, for the browser test of corefile-wasm.

import { answeredCases } from "./command.ts";

console.log(JSON.stringify(answeredCases()));
