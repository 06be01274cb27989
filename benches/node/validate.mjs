// JSON.parse with ajv, compiled from mow's own schema, on the message that is given.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { Ajv } from 'ajv';
import { report } from './timing.mjs';

const schema = JSON.parse(fs.readFileSync(new URL('../../docs/message.schema.json', import.meta.url), 'utf8'));
const accepts = new Ajv({ strictTypes: false }).compile(schema);
const [text] = process.argv.slice(2);
assert.ok(accepts(JSON.parse(text)));
report([() => accepts(JSON.parse(text))]);
