import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    // A page's scripts share one scope. The type check knows that, and finds undefined names.
    files: ["crates/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    files: ["checks/*.js"],
    languageOptions: {
      globals: { ...globals.node, ...globals.browser, PIXI: false, Phaser: false },
    },
  },
];
