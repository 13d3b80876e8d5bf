// The build bundles this folder into the script that every page carries.
import { showCharts } from './cards.ts';

showCharts();
