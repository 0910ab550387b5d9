import { explain, migrate } from "corefile-migrate";

const report = await migrate(".:53 {\n    proxy . 192.0.2.1\n}\n", { from: "1.3.1", to: "1.11.3" });
// It loads a file of its own, so the output appears only if that is found.
await explain("proxy-removed");
document.body.appendChild(document.createElement("pre")).textContent = report.output;
