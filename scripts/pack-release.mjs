// Makes what a release offers from the platforms' archives: checksums, the shell installer, the Homebrew formula and the npm packages.
//
// Usage: node scripts/pack-release.mjs FOLDER REPOSITORY-URL VERSION
// FOLDER holds each mow-TARGET.tar.gz. The npm packages go to FOLDER/npm-cli, laid out as scripts/publish-npm takes them.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const PLATFORMS = [
  { target: 'x86_64-unknown-linux-gnu', os: 'linux', cpu: 'x64' },
  { target: 'aarch64-unknown-linux-gnu', os: 'linux', cpu: 'arm64' },
  { target: 'x86_64-apple-darwin', os: 'darwin', cpu: 'x64' },
  { target: 'aarch64-apple-darwin', os: 'darwin', cpu: 'arm64' },
];
const LICENCES = ['LICENSE-MIT', 'LICENSE-APACHE'];

const [folder, repository, version] = process.argv.slice(2);
const source = new URL('../', import.meta.url);
const downloads = `${repository}/releases/download/v${version}`;
const checksums = new Map(
  fs.readdirSync(folder).filter((name) => /\.(tar\.gz|vsix)$/.test(name)).map((name) => [name, checksumOf(name)]),
);

/** @param {string} name */
function checksumOf(name) {
  return createHash('sha256').update(fs.readFileSync(path.join(folder, name))).digest('hex');
}

/**
 * Writes a template of `packaging/` into the folder, with each `@NAME@` filled in.
 * @param {string} name
 */
function fill(name) {
  const cases = [...checksums].map(([file, checksum]) => `${file}) echo ${checksum} ;;`).join('\n    ');
  const values = new Map([['VERSION', version], ['DOWNLOADS', downloads], ['HOMEPAGE', repository], ['CHECKSUMS', cases]]);
  checksums.forEach((checksum, file) => values.set(`SHA256 ${file}`, checksum));
  const template = fs.readFileSync(new URL(`packaging/${name}`, source), 'utf8').replace('# @CHECKSUMS@', '@CHECKSUMS@');
  const filled = template.replace(/@([A-Z][^@\n]*)@/g, (_, key) => {
    const value = values.get(key);
    if (value === undefined) throw new Error(`${name} needs ${key}, which ${folder} lacks.`);
    return value;
  });
  fs.writeFileSync(path.join(folder, name), filled);
}

/**
 * @param {string} place
 * @param {{ name: string } & Record<string, unknown>} fields
 */
function writePackage(place, fields) {
  fs.mkdirSync(place, { recursive: true });
  const manifest = { version, license: 'MIT OR Apache-2.0', repository: { type: 'git', url: `git+${repository}.git` }, ...fields };
  fs.writeFileSync(path.join(place, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  LICENCES.forEach((name) => fs.copyFileSync(new URL(name, source), path.join(place, name)));
}

function writeNpmPackages() {
  const top = path.join(folder, 'npm-cli');
  /** @type {Record<string, string>} */
  const optionalDependencies = {};
  for (const { target, os, cpu } of PLATFORMS) {
    const name = `mow-cli-${os}-${cpu}`;
    const place = path.join(top, 'npm', name);
    writePackage(place, { name, description: `The mow program for ${target}`, os: [os], cpu: [cpu], preferUnplugged: true });
    execFileSync('tar', ['-xzf', path.join(folder, `mow-${target}.tar.gz`), '-C', place, 'mow']);
    optionalDependencies[name] = version;
  }
  writePackage(top, {
    name: 'mow-cli',
    description: 'Shows which coding agent needs you, and alerts you when one does',
    os: ['linux', 'darwin'],
    bin: { mow: 'bin/mow' },
    files: ['bin', ...LICENCES],
    scripts: { postinstall: 'bin/mow --version' },
    optionalDependencies,
  });
  fs.cpSync(new URL('packaging/npm-launcher', source), path.join(top, 'bin/mow'));
  fs.chmodSync(path.join(top, 'bin/mow'), 0o755);
  fs.copyFileSync(new URL('mow-cli/README.md', source), path.join(top, 'README.md'));
}

fs.writeFileSync(path.join(folder, 'SHA256SUMS'), [...checksums].map(([name, checksum]) => `${checksum}  ${name}\n`).join(''));
fill('install.sh');
fill('mow.rb');
writeNpmPackages();
