// Says where a project's records were joined by a guess, or kept apart from a namesake's, and how to settle that.

import { say } from './dom.js';

/** @import { Metrics, Project } from './api.d.ts' */

/**
 * @param {Project} project
 * @param {Metrics} metrics
 */
export function showDoubts(project, { projects, settings_file: file = 'your settings', settings_error: error }) {
  const { name, guessed_folders: guessed = [], apart_folders: apart = [], own_folders: own = [] } = project;
  const namesakes = projects.filter((other) => other.name === name && other.id !== project.id);
  const labelsOf = (/** @type {Project[]} */ some) => some.map(({ label }) => label);
  const overall = project.id === 'all' ? projects : [];
  const [guessing, lacking] = [overall.filter((it) => it.guessed_folders?.length), overall.filter((it) => it.apart_folders?.length)].map(labelsOf);
  const joining = (/** @type {string[]} */ folders) => JSON.stringify({ same_projects: [[name, ...new Set([...own, ...folders])]] });
  const sentences = [
    error && `mow cannot read ${file}, so changes to it do not apply: ${error}.`,
    guessing.length > 0 && `Some folders count under ${guessing.join(', ')} only by a guess. Choose a project to see which.`,
    lacking.length > 0 && `Some records count apart that could belong to ${lacking.join(', ')}.`,
    guessed.length > 0 && `A guess: this includes the records of ${guessed.join(', ')}, by their name or place alone.`,
    guessed.length > 0 && `To part them, put ${JSON.stringify({ separate_projects: guessed })} in ${file}. To confirm them, put ${joining(guessed)} there.`,
    apart.length > 0 && `The records of ${apart.join(', ')} count apart, and could be this project's. If they are, put ${joining(apart)} in ${file}.`,
    namesakes.length > 0 && `Counted apart from ${labelsOf(namesakes).join(' and ')}. If they are one project, put ${joining(namesakes.flatMap((it) => it.own_folders ?? []))} in ${file}.`,
  ];
  say('namesakes', sentences.filter(Boolean).join(' '));
}
