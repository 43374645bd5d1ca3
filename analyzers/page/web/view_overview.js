// The run's facts.

import { card, el } from "pat/dom.js";
import { registerView } from "pat/views.js";

registerView({
    id: "overview",
    title: "Overview",
    group: "",
    order: 0,
    draw: async ({ run }) => [card("The run", el("pre", {}, run.facts.join("\n")))],
});
