/*! Bundled with Preact: MIT licence, copyright Jason Miller. */
import './styles/base.css';
import './styles/controls.css';
import './styles/reports.css';
import { render } from 'preact';
import { App } from './shell/app.js';

render(<App />, document.getElementById('app') as HTMLElement);
