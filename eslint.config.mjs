import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['**/target/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-var': 'error' } },
  { ignores: ['mow-web/page/'], languageOptions: { globals: globals.node } },
  { files: ['mow-node/**/*.js', 'mow-vscode/**/*.js'], languageOptions: { sourceType: 'commonjs' } },
  { files: ['mow-web/**'], languageOptions: { globals: globals.browser } },
];
