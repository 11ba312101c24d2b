import { installedModes } from '../../engines/apertium/installation.js';
import type { LanguagePair } from '../../engines/engine.js';
import type { Installer } from './installer.js';

const PACKAGES = ['apertium', 'apertium-eng-spa'];

export const APERTIUM_COMMAND = `sudo apt-get install ${PACKAGES.join(' ')}`;

/** Installs Apertium with English and Spanish if it is missing, and tells whether it is there. */
export async function provideApertium(installer: Installer): Promise<boolean> {
  if (installedModes().some(isToSpanish)) return true;
  await installer.installPackages('Apertium', { 'apt-get': PACKAGES });
  return installedModes().some(isToSpanish);
}

export function isToSpanish({ source, target }: LanguagePair): boolean {
  return source === 'en' && target === 'es';
}
