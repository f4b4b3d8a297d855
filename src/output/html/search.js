// @ts-check
// The text filter. The other filters are CSS, and work where scripts are off.

/**
 * Hides the findings that lack the words, and the sections that are then empty.
 * @param {string} words
 * @returns {number} How many findings are left.
 */
function filter(words) {
  const wanted = words.trim().toLowerCase();
  let left = 0;
  for (const finding of document.querySelectorAll("article")) {
    const path = finding.closest(".report")?.querySelector("h2 a")?.textContent ?? "";
    const matches = `${path}\n${finding.textContent}`.toLowerCase().includes(wanted);
    finding.hidden = !matches;
    left += Number(matches);
  }
  for (const section of document.querySelectorAll("section")) {
    section.hidden = wanted !== "" && !section.querySelector("article:not([hidden])");
  }
  return left;
}

const search = document.querySelector("#search");
const matches = document.querySelector("#matches");
if (search instanceof HTMLInputElement && matches) {
  search.hidden = false;
  search.addEventListener("input", () => {
    const left = filter(search.value);
    matches.textContent = search.value.trim() ? `${left} on the whole page` : "";
  });
}
