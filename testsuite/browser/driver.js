// Usage: node driver.js CHROMIUM
// Drives one browser for chromium.py. Each line of input is [METHOD, ARGUMENT...] in JSON, where METHOD is one
// of Playwright's Page, such as "click" or "keyboard.press". Each answer is a line with its value, or its error, and
// with the problems seen since the last: messages on the console, exceptions and requests.

import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.argv[2], args: ["--disable-gpu", "--disable-quic"] });
const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, offline: true });
page.setDefaultTimeout(60000);

const problems = [];
page.on("console", (message) => problems.push(`console: ${message.text()}`));
page.on("pageerror", (error) => problems.push(`exception: ${error.stack}`));
page.on("request", (request) => {
    const isOwn = request.url().startsWith(request.isNavigationRequest() ? "file:" : "data:");
    if (!isOwn) problems.push(`request: ${request.url()}`);
});

async function call([method, ...values]) {
    const names = method.split(".");
    const owner = names.length > 1 ? page[names[0]] : page;
    const value = await owner[names.at(-1)](...values);
    return /^(goto|goBack|reload|screenshot|waitFor)/.test(method) ? null : value;
}

for await (const line of createInterface({ input: process.stdin })) {
    const answer = await call(JSON.parse(line)).then(
        (value) => ({ value: value ?? null }),
        (error) => ({ error: String(error) }),
    );
    console.log(JSON.stringify({ ...answer, problems: problems.splice(0) }));
}
await browser.close();
