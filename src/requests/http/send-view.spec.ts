import { expect, it } from '@jest/globals';
import express from 'express';
import request from 'supertest';
import { sendView } from './send-view.js';

const viewWith = (length) => ({
  id: 'a',
  text: '"]} 😀',
  segments: Array.from({ length }, (_, index) => ({ index, source: `é\n\ud800]${index}` })),
});
const answerOf = (handler) => request(express().get('/', handler)).get('/');

it.each([0, 1, 1000, 1001, 2500])('sends what json() does for %i segments', async (length) => {
  const view = viewWith(length);
  const ours = await answerOf((_, response) => sendView(response, view));
  const plain = await answerOf((_, response) => response.json(view));
  expect(ours.text).toBe(plain.text);
  expect({ ...ours.headers, date: '' }).toEqual({ ...plain.headers, date: '' });
});

it('lets other work run before a large request is all serialised', async () => {
  const order = [];
  const view = viewWith(2500);
  view.segments[0].toJSON = () => setImmediate(() => order.push('other work')) && null;
  view.segments[2499].toJSON = () => order.push('last segment');
  await answerOf((_, response) => sendView(response, view));
  expect(order).toEqual(['other work', 'last segment']);
});
