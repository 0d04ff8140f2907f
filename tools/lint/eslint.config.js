'use strict';

const js = require('@eslint/js');

const readOnly = (names) => Object.fromEntries(names.map((name) => [name, 'readonly']));

module.exports = [
  { ignores: ['bazel-*', 'examples/workspace/bazel-*'] },
  js.configs.recommended,
  {
    languageOptions: {
      sourceType: 'commonjs',
      globals: readOnly([
        'Buffer',
        'Event',
        '__dirname',
        'clearInterval',
        'console',
        'setInterval',
        'document',
        'performance',
        'process',
      ]),
    },
  },
  {
    files: ['conformance/report/page/*.js'],
    languageOptions: { sourceType: 'script', globals: readOnly(['URLSearchParams', 'window']) },
  },
];
