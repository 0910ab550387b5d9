// Redraws the README's picture from the built site.

import { join } from "node:path";
import { dist, launch, playground, root, serve } from "./site.ts";

const [browser, site] = await Promise.all([launch(), serve(dist)]);
const page = await browser.newPage({ viewport: { width: 1360, height: 1100 } });
await playground(page, page).visit(site.url);
await page.screenshot({ path: join(root, "docs/screenshot.png") });
await browser.close();
