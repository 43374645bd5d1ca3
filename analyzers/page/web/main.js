// Draws the view that the state names, whenever that changes.

import { paintSurfaces } from "pat/canvas.js";
import { choose, ChoiceError } from "pat/choice.js";
import { loadSection } from "pat/data.js";
import { explanation, fill } from "pat/dom.js";
import { buildFrame, isDark, main, showChoice, showViews } from "pat/frame.js";
import { get, go, onChange } from "pat/state.js";
import { hideTooltip } from "pat/tooltip.js";
import { Unavailable, views } from "pat/views.js";

/** @type {import("pat/data.js").Run} */
const run = await loadSection("run");
const offered = views.filter((view) => view.isOffered?.(run) ?? true);
const currentView = () => offered.find((view) => view.id === (get("view") || run.view)) ?? offered[0];
let latestDrawing = 0;

/** @param {import("pat/views.js").View} view */
async function contentOf(view) {
    let chosen = 0;
    try {
        const choice = await choose(run.pe, get("nodes"));
        chosen = choice.nodes.length;
        return { chosen, children: await view.draw({ run, choice }) };
    } catch (error) {
        if (error instanceof Unavailable) return { chosen, children: [error.explanation] };
        if (error instanceof ChoiceError) return { chosen, children: [explanation("No nodes", error.message)] };
        reportError(error);
        return { chosen, children: [explanation("This view failed", `The page may be damaged: ${error}`)] };
    }
}

async function draw() {
    const drawing = ++latestDrawing;
    const view = currentView();
    main.setAttribute("aria-busy", "true");
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    const { chosen, children } = await contentOf(view);
    if (drawing !== latestDrawing) return;
    const focused = document.activeElement?.id ?? "";
    const scrolled = main.dataset.view === view.id ? main.scrollTop : 0;
    hideTooltip();
    showViews(offered, view);
    showChoice(chosen, run.pe.length);
    paintSurfaces(fill(main, children));
    main.dataset.view = view.id;
    main.scrollTop = scrolled;
    main.querySelector(".reveal")?.scrollIntoView({ block: "center" });
    if (document.activeElement === document.body)
        (document.getElementById(focused) ?? main).focus({ preventScroll: true });
    main.setAttribute("aria-busy", "false");
}

buildFrame(run, (step) =>
    go({ view: offered.at((offered.indexOf(currentView()) + step) % offered.length)?.id ?? null }),
);
onChange(draw);
addEventListener("resize", draw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
main.addEventListener("scroll", hideTooltip);
await draw();
