import js from "@eslint/js";
import globals from "globals";

const MARKUP = "/^(innerHTML|outerHTML|insertAdjacentHTML)$/";

export default [
    { ignores: ["build*/"] },
    js.configs.recommended,
    {
        rules: {
            curly: "error",
            eqeqeq: "error",
            "max-len": ["error", 120],
            "max-lines": ["error", 300],
            "no-shadow": "error",
            "prefer-const": "error",
        },
    },
    {
        files: ["viewer/page/*.js"],
        languageOptions: { globals: { ...globals.browser, THREE: "readonly" } },
        rules: {
            "no-restricted-syntax": [
                "error",
                { selector: `MemberExpression[property.name=${MARKUP}]`, message: "What a run says goes in as text." },
            ],
        },
    },
    {
        files: ["tests/{viewer,bench}/*.js", "worlds/*/tests/*.js", "examples/*/tests/*.js"],
        languageOptions: { globals: { ...globals.node, ...globals.browser } },
    },
];
