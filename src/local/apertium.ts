import { spawnSync } from 'node:child_process';
import type { Installer } from './installer.js';

const PACKAGES = ['apertium', 'apertium-eng-spa'];

export const APERTIUM_COMMAND = `sudo apt-get install ${PACKAGES.join(' ')}`;

/** Installs Apertium with English and Spanish if it is missing, and tells whether it is there. */
export async function provideApertium(installer: Installer): Promise<boolean> {
  if (hasSpanish(installer)) return true;
  await installer.installPackages('Apertium', { 'apt-get': PACKAGES });
  return hasSpanish(installer);
}

function hasSpanish(installer: Installer): boolean {
  const [apertium] = installer.find(['apertium']);
  if (apertium === undefined) return false;
  return /\beng-spa\b/.test(spawnSync(apertium, ['-l'], { encoding: 'utf8' }).stdout);
}
