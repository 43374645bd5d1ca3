"""A page in Chromium, for tests and benchmarks. driver.js does the driving."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parent
SETTLED = "main[aria-busy=false]"


def what_is_missing() -> str:
    """Empty if a browser can be driven."""
    if not shutil.which("chromium") or not shutil.which("node"):
        return "install chromium and nodejs"
    return "" if (FOLDER / "node_modules/playwright-core").exists() else f"run `npm ci` in {FOLDER}"


class Browser:
    """Every step fails if the page wrote to the console, raised an exception or made a request."""

    def __init__(self) -> None:
        command = ["node", str(FOLDER / "driver.js"), str(shutil.which("chromium"))]
        self.driver = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def close(self) -> None:
        self.driver.communicate(timeout=60)

    def call(self, method: str, *arguments: Any) -> Any:
        """A method of Playwright's Page, such as "hover" or "mouse.wheel"."""
        assert self.driver.stdin and self.driver.stdout
        print(json.dumps([method, *arguments]), file=self.driver.stdin, flush=True)
        answer = json.loads(self.driver.stdout.readline())
        assert not answer["problems"], answer["problems"]
        assert "error" not in answer, answer["error"]
        return answer["value"]

    def act(self, method: str, *arguments: Any) -> None:
        """The same, and wait until the view is drawn."""
        self.call(method, *arguments)
        self.call("waitForSelector", SETTLED)

    def open(self, page: Path, state: str = "") -> None:
        self.call("goto", "about:blank")
        self.act("goto", f"{page.resolve().as_uri()}#{state}")

    def click(self, selector: str) -> None:
        self.act("click", selector)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.act("keyboard.press", key)

    def choose_nodes(self, nodes: str) -> None:
        self.call("fill", "#nodes", nodes)
        self.press("Enter")

    def evaluate(self, expression: str) -> Any:
        return self.call("evaluate", expression)

    def text(self, selector: str = "main") -> str:
        return str(self.call("innerText", selector))

    def rows(self, table: str) -> list[dict[str, str]]:
        """The rows that the table with this id shows, by the titles of its columns."""
        rows = f"[...document.getElementById('{table}').rows]"
        titles, *lines = self.evaluate(f"{rows}.map((row) => [...row.cells].map((cell) => cell.textContent))")
        return [dict(zip(titles, line)) for line in lines]

    def state(self) -> dict[str, str]:
        """As the URL has it."""
        return dict(self.evaluate("[...new URLSearchParams(location.hash.slice(1))]"))

    def screenshot(self, path: Path) -> None:
        self.call("screenshot", {"path": str(path)})
