import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    {
        rules: {
            eqeqeq: "error",
            "no-eval": "error",
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
            "max-lines-per-function": ["error", 80],
            // Users' text must stay text.
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
            ],
        },
    },
    { files: ["analyzers/**"], languageOptions: { globals: globals.browser } },
    { files: ["testsuite/**"], languageOptions: { globals: globals.node } },
];
