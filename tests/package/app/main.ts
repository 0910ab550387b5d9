import { explain, migrate, route } from "corefile-migrate";

const report = await migrate(".:53 {\n    proxy . 192.0.2.1\n}\n", { from: "1.3.1", to: "1.11.3" });
// Each loads a file of its own, so the output appears only if those are found.
await route(report.output, { release: "1.11.3", name: "example.org" });
await explain("proxy-removed");
document.body.appendChild(document.createElement("pre")).textContent = report.output;
