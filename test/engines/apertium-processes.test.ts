import { describe, expect, it } from '@jest/globals';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { until } from '../support/until.js';
import { open } from './support.js';

function liveProcesses() {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
      const [, name, state, parent, group] = /\((.*)\) (\S) (\d+) (\d+)/.exec(stat)!;
      return state === 'Z' ? [] : [{ pid: +pid, name, parent: +parent, group: +group }];
    } catch {
      return [];
    }
  });
}

/** The process groups of the pipelines that a process has started. */
function pipelinesOf(owner = process.pid) {
  return liveProcesses()
    .filter(({ parent, name }) => parent === owner && name === 'bash')
    .map(({ group }) => group);
}

function signalTagger(pipeline: number, signal: string) {
  const stages = liveProcesses().filter(({ group }) => group === pipeline);
  process.kill(stages.find(({ name }) => name === 'apertium-tagger')!.pid, signal);
}

function ended(pipelines: number[]) {
  return until(() => !liveProcesses().some(({ group }) => pipelines.includes(group)));
}

/** A process in a group of its own, as in a terminal, that translates each line it is sent. */
function startOwner() {
  const script = `
    import { Env } from './dist/src/platform/settings/env.js';
    import { openEngines } from './dist/src/engines/open-engines.js';
    const [{ engine }] = await openEngines(new Env({}));
    process.on('SIGINT', () => console.log('draining'));
    for await (const text of process.stdin.setEncoding('utf8')) {
      const call = { text, sourceLang: 'en', targetLang: 'es' };
      console.log((await engine.run(call, new AbortController().signal)).text);
    }
    await engine.close();`;
  const owner = spawn(process.execPath, ['--input-type=module', '-e', script], { detached: true });
  const ask = async (text: string) => {
    owner.stdin.write(text);
    return String(await once(owner.stdout, 'data')).trim();
  };
  return { owner, ask };
}

describe("the apertium engine's pipelines", () => {
  it('start on demand, are used again, and end on close', async () => {
    const { run, engine } = await open('apertium');
    expect(pipelinesOf()).toEqual([]);
    await Promise.all([run('One'), run('Two')]);
    const pipelines = pipelinesOf();
    expect(pipelines).toHaveLength(2);
    await Promise.all([run('Three'), run('Four')]);
    expect(pipelinesOf()).toEqual(pipelines);
    await engine.close();
    await ended(pipelines);
    await expect(run('Five')).rejects.toMatchObject({ kind: 'passing' });
    expect(pipelinesOf()).toEqual([]);
  });

  it('are replaced when a stage dies between calls', async () => {
    const { run } = await open('apertium');
    await run('One');
    const [pipeline] = pipelinesOf();
    signalTagger(pipeline, 'SIGKILL');
    await ended([pipeline]);
    expect(await run('The house')).toBe('La casa');
  });

  it.each(['dies', 'hangs'])('fail only the call in which a stage %s', async (fault) => {
    const { run } = await open('apertium');
    await run('One');
    const [pipeline] = pipelinesOf();
    signalTagger(pipeline, 'SIGSTOP');
    const abort = new AbortController();
    const stuck = run('The car', {}, abort.signal);
    await nextTurn();
    expect(await run('The door')).toBe('La puerta');
    if (fault === 'dies') signalTagger(pipeline, 'SIGKILL');
    else abort.abort();
    await expect(stuck).rejects.toMatchObject({ kind: 'passing' });
    await ended([pipeline]);
    expect(await run('The house')).toBe('La casa');
  });

  it.each(['dies', 'hangs', 'loses a caller'])(
    'run the calls of a group again when their pipeline %s',
    async (fault) => {
      const { run } = await open('apertium');
      await run('One');
      const [pipeline] = pipelinesOf();
      signalTagger(pipeline, 'SIGSTOP');
      const abort = new AbortController();
      const group = Promise.allSettled([
        run('The car'),
        run('The door', {}, abort.signal),
        run('The house'),
      ]);
      await nextTurn();
      expect(pipelinesOf()).toEqual([pipeline]);
      if (fault === 'dies') signalTagger(pipeline, 'SIGKILL');
      if (fault === 'loses a caller') abort.abort();
      expect((await group).map(({ value, reason }) => value ?? reason.kind)).toEqual([
        'El coche',
        abort.signal.aborted ? 'passing' : 'La puerta',
        'La casa',
      ]);
      await ended([pipeline]);
    },
  );

  it('outlive a Ctrl-C, but not a kill -9 of their owner, even when hung', async () => {
    const { owner, ask } = startOwner();
    try {
      await ask('One');
      const pipelines = pipelinesOf(owner.pid);
      process.kill(-owner.pid!, 'SIGINT');
      await once(owner.stdout, 'data');
      expect(await ask('The house')).toBe('La casa');
      expect(pipelinesOf(owner.pid)).toEqual(pipelines);
      signalTagger(pipelines[0], 'SIGSTOP');
      owner.kill('SIGKILL');
      await ended(pipelines);
    } finally {
      owner.kill('SIGKILL');
    }
  });
});
