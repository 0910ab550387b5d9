// Starts Firefox or WebKit. Each driver is given by its path, so that Selenium never downloads one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Capabilities, WebDriver } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import http from "selenium-webdriver/http/index.js";
import { DriverService } from "selenium-webdriver/remote/index.js";

export async function launch(engine: string | undefined): Promise<WebDriver> {
  assert.ok(engine === "firefox" || engine === "webkit", "Run this with `make test-firefox` or `make test-webkit`.");
  return engine === "firefox" ? launchFirefox(process.env.FIREFOX_HOME ?? "") : launchWebKit();
}

function launchFirefox(home: string): WebDriver {
  const options = new firefox.Options();
  options.setBinary(join(home, "bin/FirefoxApp/firefox"));
  options.addArguments("-headless", "-width=1400", "-height=1000");
  // The test's servers need no names, and Firefox's own services do.
  options.setPreference("network.dns.disabled", true);
  return firefox.Driver.createSession(options, new firefox.ServiceBuilder(join(home, "bin/geckodriver")).build());
}

async function launchWebKit(): Promise<WebDriver> {
  const path = execFileSync("which", ["WebKitWebDriver"], { encoding: "utf8" }).trim();
  const service = new DriverService.Builder(path).addArguments("--host=127.0.0.1").setHostname("127.0.0.1").build();
  const executor = new http.Executor(new http.HttpClient(await service.start()));
  const driver = WebDriver.createSession(executor, new Capabilities({ browserName: "MiniBrowser" }), () =>
    service.kill(),
  );
  await driver.manage().window().setRect({ width: 1400, height: 1000 });
  return driver;
}
