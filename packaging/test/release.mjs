// A release made of this machine's binary, and a server that offers it as GitHub and an npm registry would.
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const root = fileURLToPath(new URL('../../', import.meta.url));
const TARGETS = ['x86_64-unknown-linux-gnu', 'aarch64-unknown-linux-gnu', 'x86_64-apple-darwin', 'aarch64-apple-darwin'];
export const BINARY = process.env.MOW || path.join(root, 'target/dist/mow');

export async function releaseServer() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'mow-release-')));
  const packages = new Map();
  const posted = [];
  const server = http.createServer(async (request, response) => {
    const file = path.join(folder, request.url);
    if (request.method === 'POST') {
      posted.push(Buffer.concat(await request.toArray()).toString());
      response.end();
    } else if (packages.has(request.url.slice(1))) {
      response.setHeader('content-type', 'application/json').end(JSON.stringify(packages.get(request.url.slice(1))));
    } else if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
      fs.createReadStream(file).pipe(response);
    } else {
      response.writeHead(404).end('{}');
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${server.address().port}`;

  function offerOnNpm(place, version) {
    const manifest = JSON.parse(fs.readFileSync(path.join(place, 'package.json'), 'utf8'));
    const [packed] = JSON.parse(execFileSync('npm', ['pack', '--json', '--pack-destination', folder], { cwd: place }));
    const dist = { tarball: `${url}/${packed.filename}`, integrity: packed.integrity };
    const versions = { ...packages.get(manifest.name)?.versions, [version]: { ...manifest, dist } };
    packages.set(manifest.name, { name: manifest.name, 'dist-tags': { latest: version }, versions });
  }

  // Every platform gets this machine's binary, with the version after its last byte so that releases differ.
  function publish(version) {
    const downloads = path.join(folder, `releases/download/v${version}`);
    fs.mkdirSync(downloads, { recursive: true });
    fs.writeFileSync(path.join(downloads, 'mow'), Buffer.concat([fs.readFileSync(BINARY), Buffer.from(version)]), { mode: 0o755 });
    const [first, ...others] = TARGETS.map((target) => path.join(downloads, `mow-${target}.tar.gz`));
    execFileSync('tar', ['-czf', first, '-C', downloads, 'mow']);
    others.forEach((archive) => fs.copyFileSync(first, archive));
    execFileSync(process.execPath, [path.join(root, 'scripts/pack-release.mjs'), downloads, url, version]);
    offerOnNpm(path.join(downloads, `npm-cli/npm/mow-cli-${process.platform}-${process.arch}`), version);
    offerOnNpm(path.join(downloads, 'npm-cli'), version);
    return { folder: downloads, url: `${url}/releases/download/v${version}` };
  }

  // A new user, whose PATH has the system's folders, Node and npm, and no Rust.
  function user() {
    const home = fs.mkdtempSync(path.join(folder, 'home '));
    const tools = fs.mkdtempSync(path.join(folder, 'tools-'));
    fs.symlinkSync(process.execPath, path.join(tools, 'node'));
    fs.symlinkSync(execFileSync('sh', ['-c', 'command -v npm'], { encoding: 'utf8' }).trim(), path.join(tools, 'npm'));
    const env = {
      HOME: home, PATH: `${home}/.local/bin:${tools}:/usr/bin:/bin`, MOW_DISCOVER: '0', MOW_SYSTEM_ROOT: home,
      npm_config_registry: url, npm_config_prefix: `${home}/.local`, npm_config_audit: 'false', npm_config_update_notifier: 'false',
    };
    const shell = async (line, more = {}) => (await promisify(execFile)('/bin/sh', ['-c', line], { cwd: home, env: { ...env, ...more } })).stdout;
    return { home, shell };
  }

  function close() {
    server.close().closeAllConnections();
    fs.rmSync(folder, { recursive: true, force: true });
  }
  return { url, posted, publish, user, close };
}
