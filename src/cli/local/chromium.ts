import { SetupError } from '../../platform/settings/env.js';
import { type Installer, isProgram } from './installer.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export const CHROMIUM_CURE = 'Set CHROMIUM_PATH, or run: sudo apt-get install chromium';

/** The browser for the console's tests. It is installed if it is missing. */
export async function provideChromium(installer: Installer): Promise<string | undefined> {
  const given = installer.env.string('CHROMIUM_PATH');
  if (given !== undefined) {
    if (isProgram(given)) return given;
    throw new SetupError(`CHROMIUM_PATH must be the path of a program, not "${given}"`);
  }
  if (installer.find(NAMES).length === 0) {
    await installer.installPackages('Chromium', { 'apt-get': ['chromium'], dnf: ['chromium'] });
  }
  return installer.find(NAMES)[0];
}
