/*! Bundled with Preact, p-limit and eventsource-parser, each under the MIT licence. */
import './styles/base.css';
import './styles/controls.css';
import './styles/reports.css';
import { render } from 'preact';
import { App } from './shell/app.js';

render(<App />, document.getElementById('app') as HTMLElement);
