import { installedModes } from '../../engines/apertium/installation.js';
import type { Installer } from './installer.js';

const PACKAGES = ['apertium', 'apertium-eng-spa'];

export const APERTIUM_COMMAND = `sudo apt-get install ${PACKAGES.join(' ')}`;

/** Installs Apertium with English and Spanish if it is missing, and tells whether it is there. */
export async function provideApertium(installer: Installer): Promise<boolean> {
  if (!hasSpanish()) await installer.installPackages('Apertium', { 'apt-get': PACKAGES });
  return hasSpanish();
}

function hasSpanish(): boolean {
  return installedModes().some(({ source, target }) => source === 'en' && target === 'es');
}
