// A far machine: a world behind a real OpenSSH server, in a network namespace of its own, with keys of the test's own.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { MOW, eventually } from './world.mjs';

let links = 0;

/**
 * Lets `ssh box` in `near` log in to `far`, which is also `gate` and `inner-gate`, and gives the means to cut that link.
 * @param {import('./world.mjs').World} near
 * @param {import('./world.mjs').World} far
 */
export async function connect(near, far) {
  const number = ++links;
  const [device, address] = [`near${number}`, `10.77.${number}.2`];
  const holder = String(near.spawn('unshare', '--net', 'sleep', 'infinity').pid);
  await eventually(() => assert.notEqual(fs.readlinkSync(`/proc/${holder}/ns/net`), fs.readlinkSync('/proc/self/ns/net')));
  const there = ['nsenter', '--net', '--target', holder];
  near.run('ip', 'link', 'add', device, 'type', 'veth', 'peer', 'name', 'far', 'netns', holder);
  // Each world checks that only loopback is there.
  near.endings.unshift(() => near.run('ip', 'link', 'delete', device));
  near.run('sh', '-c', `ip address add 10.77.${number}.1/24 dev ${device} && ip link set ${device} up`);
  near.run(...there, 'sh', '-c', `ip address add ${address}/24 dev far && ip link set far up && ip link set lo up`);

  near.run('ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', near.path('key'));
  far.run('ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', far.path('host-key'));
  far.write('authorized', near.read('key.pub'));
  near.write('known', `${address} ${far.read('host-key.pub')}`);
  // The login has a short PATH and a greeting, and mow is only where set-up links it. It notes whether it got the SSH agent.
  fs.mkdirSync(far.path('.local/state/mow/bin'), { recursive: true });
  fs.symlinkSync(MOW, far.path('.local/state/mow/bin/mow'));
  far.write('login', `[ -z "$SSH_AUTH_SOCK" ] || echo >> ${far.path('got-agent')}; echo Welcome to box; cd ${far.home}; exec env -i HOME=${far.home} PATH=/usr/bin:/bin TERM="$TERM" sh -c "$SSH_ORIGINAL_COMMAND"`);
  const settings = { ListenAddress: address, HostKey: far.path('host-key'), AuthorizedKeysFile: far.path('authorized'), ForceCommand: `sh ${far.path('login')}`, SetEnv: `HOME=${far.home}`, StrictModes: 'no', PermitUserRC: 'no', PidFile: 'none', UsePAM: 'no' };
  far.write('sshd', Object.entries(settings).map((pair) => pair.join(' ')).join('\n'));
  far.spawn(...there, 'unshare', '--mount', 'sh', '-c', `mount -t tmpfs none /run && mkdir /run/sshd && exec /usr/sbin/sshd -D -f ${far.path('sshd')}`);

  // ssh finds its settings by the account and not by HOME, so this stands in front of it.
  near.write('ssh', `Host box gate inner-gate\nHostName ${address}\nIdentityFile ${near.path('key')}\nIdentitiesOnly yes\nUserKnownHostsFile ${near.path('known')}\nGlobalKnownHostsFile /dev/null\n`);
  fs.writeFileSync(near.path('bin/ssh'), `#!/bin/sh\nexec /usr/bin/ssh -F ${near.path('ssh')} "$@"\n`, { mode: 0o755 });
  await eventually(() => near.run('ssh', '-o', 'BatchMode=yes', 'box', 'true'));
  return {
    /** Drops every packet, with no error on either side. */
    cut: () => near.run(...there, 'ip', 'address', 'del', `${address}/24`, 'dev', 'far'),
    mend: () => near.run(...there, 'ip', 'address', 'add', `${address}/24`, 'dev', 'far'),
  };
}
