import { hostname } from 'node:os';

/** Names this process in the database, for operators. Nothing is fenced by it. */
export const PROCESS_NAME = `${encodeURIComponent(hostname()).slice(0, 80)}:${process.pid}`;
