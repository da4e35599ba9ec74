import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["crates/tilekiln-web/pages/bundle"] },
  js.configs.recommended,
  {
    files: ["crates/tilekiln-web/pages/**/*.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    // The tests run in Node, but they also contain functions that Playwright runs in the browser.
    files: ["checks/*.js"],
    languageOptions: {
      globals: { ...globals.node, ...globals.browser, PIXI: false, Phaser: false },
    },
  },
];
