import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { node, repository, scratch } from './helpers.mjs';

const installer = path.join(repository, 'mow-node/bin/mow-node.js');
const script = "#!/usr/bin/env node\nconst argv = 'é';\nconst mow = 1;\nasync function main() {\n  console.log('inline', argv, mow);\n}\n\nmain();\n";

for (const [form, source] of [['LF', script], ['CRLF', script.replaceAll('\n', '\r\n')], ['no final newline', script.trimEnd()]]) {
  test(`install, repeat, fall back and undo on a file with ${form}`, (t) => {
    const dir = scratch(t);
    const file = path.join(dir, 'mow-tools.cjs');
    fs.writeFileSync(file, source, { mode: 0o755 });
    const bar = () => node(dir, file, 'format', 'progress', '--percent', '50').stdout;

    assert.equal(node(dir, installer, 'install', file).status, 0);
    assert.equal(bar(), '[█████░░░░░]\n');
    assert.equal(node(dir, file, 'state').stdout, 'inline é 1\n');
    const patched = fs.readFileSync(file, 'utf8');
    assert.equal(node(dir, installer, 'install', dir).status, 0);
    assert.equal(fs.readFileSync(file, 'utf8'), patched);
    assert.equal(fs.statSync(file).mode & 0o111, 0o111);

    const copy = path.join(dir, 'node_modules/mow-node');
    for (const name of fs.readdirSync(copy)) if (name.endsWith('.node')) fs.rmSync(path.join(copy, name));
    assert.equal(bar(), 'inline é 1\n');
    assert.match(node(dir, '-e', 'require("mow-node")').stderr, /no binary that loads.*npm run build[^]*ERR_MOW_NO_BINARY/);

    for (let time = 0; time < 2; time += 1) assert.equal(node(dir, installer, 'uninstall', file).status, 0);
    assert.equal(fs.readFileSync(file, 'utf8'), source);
    assert.deepEqual(fs.readdirSync(dir), ['mow-tools.cjs']);
  });
}

test('another file is refused and left alone', (t) => {
  const dir = scratch(t);
  fs.writeFileSync(path.join(dir, 'mow-tools.cjs'), 'run();\n');
  const { status, stderr } = node(dir, installer, 'install', dir);
  assert.deepEqual([status, fs.readdirSync(dir)], [1, ['mow-tools.cjs']]);
  assert.match(stderr, /no line "main\(\);"/);
});

test("the binary is found in its platform's own package", (t) => {
  const dir = scratch(t);
  const home = path.join(repository, 'mow-node');
  const binary = fs.readdirSync(home).find((name) => name.endsWith('.node'));
  const platform = path.join(dir, 'node_modules', `mow-node-${binary.split('.')[1]}`);
  for (const name of fs.readdirSync(home).filter((file) => file.endsWith('.js'))) {
    fs.cpSync(path.join(home, name), path.join(dir, 'node_modules/mow-node', name));
  }
  fs.cpSync(path.join(home, binary), path.join(platform, binary));
  fs.writeFileSync(path.join(platform, 'package.json'), JSON.stringify({ main: binary }));
  assert.equal(node(dir, '-p', 'require("mow-node").renderProgressBar(100, 1)').stdout, '[█]\n');
});

test('--lenient lets a message with a missing field through, and keeps the other settings', (t) => {
  const dir = scratch(t);
  const [file, config] = [path.join(dir, 'mow-tools.cjs'), path.join(dir, '.planning/config.json')];
  fs.writeFileSync(file, script);
  assert.match(node(dir, installer, 'install', '--lenient', file).stderr, /must run in a project/);
  fs.mkdirSync(path.join(dir, '.planning/phases'), { recursive: true });
  for (const broken of ['{"a":', '[]', '{"feedback": 1}']) {
    fs.writeFileSync(config, broken);
    assert.match(node(dir, installer, 'install', '--lenient', file).stderr, /config\.json: .*nothing was changed/);
    assert.deepEqual([fs.readFileSync(config, 'utf8'), fs.readFileSync(file, 'utf8')], [broken, script]);
  }

  fs.writeFileSync(config, '\ufeff{"mode": "yolo", "feedback": {"terminal_bell": true}}\r\n');
  const send = () => node(dir, file, 'message', 'format', 'input_needed', '--phase', '7').status;
  node(dir, installer, 'install', file);
  assert.equal(send(), 1);
  assert.equal(node(path.join(dir, '.planning/phases'), installer, 'install', file, '--lenient').status, 0);
  assert.equal(send(), 0);
  assert.deepEqual(JSON.parse(fs.readFileSync(config, 'utf8')), { mode: 'yolo', feedback: { terminal_bell: true, lenient_messages: true } });
});
