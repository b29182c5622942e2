import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["public/**", "src/**"], languageOptions: { globals: { ...globals.browser, ...globals.serviceworker } } },
  // Tests run in Node.js, and hand some of their functions to the page.
  { ignores: ["public/**", "src/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
