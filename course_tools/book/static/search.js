// The search page, and the highlighting of a result on its own page. outputs/search.py builds the index.

const SITE_URL = new URL("../", import.meta.url);
const INDEX_URL = new URL("pagefind/", SITE_URL);
const BATCH_SIZE = 10;
const DEBOUNCE_MILLISECONDS = 150;
const EXCERPT_LENGTH = 220;
const EXCERPT_LEAD_LENGTH = 90;
const STOP_WORDS = new Set(
  "a an and are by can do does for how i in is it of on or the to vs what when which why with".split(" "),
);
// Each rule rewrites a query as the book spells it.
const SPELLING_RULES = [
  [/(\w{2}[^s\s][iy])z(?=e|ing|ation|abl)/g, "$1s"],
  [/\bcenter(?:(ed|ing)|(s?))\b/g, (match, ending, plural) => `centr${ending ?? `e${plural}`}`],
  [/\b(col|behavi|neighb|fav|tum)or/g, "$1our"],
  [/\b(model|label|cancel)(?=ed|ing)/g, "$1l"],
  [/skedastic/g, "scedastic"],
  [/\btype ([12])\b/g, (match, digit) => `type ${"i".repeat(digit)}`],
  [/\br\^?2\b/g, "r squared"],
];
// Text that the index omits, or that a <mark> would break.
const UNSEARCHED_SELECTOR = `script, .math, .headerlink, .downloads, .concept-question, .code-exercise,
  .solution, .predict details, details.hide, .cell_output, summary`;

const foldText = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const respellText = (text) => SPELLING_RULES.reduce((result, rule) => result.replace(...rule), foldText(text));
const splitWords = (text) => foldText(text).replace(/['’]s\b/g, "").match(/[\p{L}\p{N}]+/gu) ?? [];

function listKeywords(text) {
  const words = splitWords(text);
  const keywords = words.filter((word) => !STOP_WORDS.has(word));
  return keywords.length ? keywords : words;
}

function stemWord(word) {
  const suffix = /^(.{4,}?)(?:ations?|ions?|ings?|en(?:t|ce|cy)|ity|ies|[eo]rs?|e[ds]?|ly|s|y)$/;
  return word.replace(suffix, "$1").replace(/^(.{3,})(.)\2$/, "$1$2");
}

// Matching

// Return a regular expression's source. `word` has only letters and digits, so it needs no escaping.
function createWordSource(word) {
  if (word.length < 4) return `${word}s?`;
  return `${stemWord(word).replaceAll("e", "[eé]")}\\p{L}*`;
}

const compilePattern = (sources) =>
  new RegExp(`(?<![\\p{L}\\p{N}])(?:${sources.join("|")})(?![\\p{L}\\p{N}])`, "giu");

// Return a pattern for the whole phrases, and a fallback pattern for their separate keywords.
function createPatterns(phrases) {
  const phraseSources = phrases
    .map((phrase) => splitWords(phrase).map(createWordSource).join("(?:['’]s)?[\\s._–-]+"))
    .sort((first, second) => second.length - first.length);
  return [phraseSources, phrases.flatMap(listKeywords).map(createWordSource)].map(compilePattern);
}

function createElement(tagName, properties, ...children) {
  const element = Object.assign(document.createElement(tagName), properties);
  element.append(...children);
  return element;
}

// Wrap each match of `pattern` in `textNode` in a <mark>, and return the marks in document order.
function markMatches(textNode, pattern) {
  return [...textNode.data.matchAll(pattern)].reverse().map((match) => {
    const range = new Range();
    range.setStart(textNode, match.index);
    range.setEnd(textNode, match.index + match[0].length);
    const mark = createElement("mark", { className: "search-match" });
    range.surroundContents(mark);
    return mark;
  }).reverse();
}

// Ranking

let indexPromise;

async function loadIndex() {
  const [pagefind, response] = await Promise.all([
    import(new URL("pagefind.js", INDEX_URL)),
    fetch(new URL("terms.json", INDEX_URL), { cache: "no-cache" }),
  ]);
  // The default favours short records, which here are glossary entries and function signatures.
  await pagefind.options({ ranking: { pageLength: 0.3 } });
  return { pagefind, terms: await response.json() };
}

// Return the terms that `query` names. A stemmed match counts only if there is no exact one.
function findTerms(terms, query) {
  for (const normalizeWord of [(word) => word.replace(/(?<=..)s$/, ""), stemWord]) {
    const createKey = (text) => listKeywords(respellText(text)).map(normalizeWord).join("");
    const queryKey = createKey(query);
    const matches = terms.filter(({ names }) => names.some((name) => createKey(name) === queryKey));
    // A glossary entry's own name outranks another entry's alias. Only entries have several URLs.
    const isHeadword = ({ names, urls }) => urls.length > 1 && createKey(names[0]) === queryKey;
    if (matches.length) return matches.sort((first, second) => isHeadword(second) - isHeadword(first));
  }
  return [];
}

// Yield the sections that teach the query's term, and then Pagefind's results by score.
async function* findHits(query) {
  const { pagefind, terms } = await (indexPromise ??= loadIndex());
  const matchedTerms = findTerms(terms, query);
  const synonyms = matchedTerms[0]?.names ?? [];
  const phrases = [...new Set([query, respellText(query), ...synonyms].map(foldText))];
  const seenIds = new Set();

  for (const url of new Set(matchedTerms.flatMap((term) => term.urls))) {
    for (const result of (await pagefind.search(null, { filters: { url } })).results) {
      seenIds.add(result.id);
      yield { ...(await result.data()), phrases };
    }
  }

  const keywordLists = phrases.map(listKeywords);
  let hitCount = seenIds.size;
  for await (const hit of searchIndex(pagefind, keywordLists, query, seenIds)) {
    hitCount++;
    yield { ...hit, phrases };
  }
  // Pagefind requires every word, so retry a long query without each of its keywords in turn.
  const keywords = listKeywords(respellText(query));
  if (hitCount || keywords.length < 3) return;
  const subsets = keywords.map((_, omittedIndex) => keywords.filter((_, index) => index !== omittedIndex));
  for await (const hit of searchIndex(pagefind, subsets, query, new Set())) yield { ...hit, phrases };
}

// Yield by score the records, outside `seenIds`, that contain `query` or all of one list of keywords.
async function* searchIndex(pagefind, keywordLists, query, seenIds) {
  const queries = new Set([query, ...keywordLists.map((keywords) => keywords.join(" "))]);
  const responses = await Promise.all([...queries].map((text) => pagefind.search(text)));
  const results = responses
    .flatMap((response) => response.results)
    .sort((first, second) => second.score - first.score)
    .filter(({ id }) => !seenIds.has(id) && seenIds.add(id));
  // Pagefind shortens an unknown word until it matches, so "zebra" would find every "z".
  const containsQuery = ({ content, meta }) => {
    const text = foldText(`${meta.page} ${meta.title} ${content}`);
    const containsWord = (word) => compilePattern([createWordSource(word)]).test(text);
    return keywordLists.some((keywords) => keywords.every(containsWord)) || text.includes(foldText(query));
  };
  while (results.length) {
    const batch = await Promise.all(results.splice(0, 2 * BATCH_SIZE).map((result) => result.data()));
    const hits = batch.filter(containsQuery);
    if (!hits.length) return;
    yield* hits;
  }
}

// The search page

function renderExcerpt(content, patterns, isFromStart) {
  const pattern = patterns.find((candidate) => content.search(candidate) >= 0) ?? patterns[0];
  const matchIndex = isFromStart ? 0 : Math.max(content.search(pattern), 0);
  const leadIndex = Math.max(matchIndex - EXCERPT_LEAD_LENGTH, 0);
  const sentenceOffset = content.slice(leadIndex, matchIndex).search(/(?<=[.?] )(?!.*[.?] )/);
  const isMidSentence = leadIndex > 0 && sentenceOffset < 0;
  const startIndex = isMidSentence ? content.lastIndexOf(" ", leadIndex) + 1 : leadIndex + Math.max(sentenceOffset, 0);
  const endIndex = content.indexOf(" ", startIndex + EXCERPT_LENGTH);
  const text = endIndex < 0 ? content.slice(startIndex) : `${content.slice(startIndex, endIndex)} …`;
  const excerpt = createElement("p", { className: "excerpt" }, `${isMidSentence ? "… " : ""}${text}`);
  markMatches(excerpt.firstChild, pattern);
  return excerpt;
}

function renderHit({ meta, filters, content, phrases }) {
  const url = new URL(filters.url[0], SITE_URL);
  for (const phrase of phrases) url.searchParams.append("highlight", phrase);
  const patterns = createPatterns(phrases);
  // A glossary entry or a docstring starts with its definition.
  const isFromStart = ["glossary", "object"].includes(filters.kind[0]) && meta.title.search(patterns[0]) >= 0;
  // `content` starts with the title.
  const excerpt = renderExcerpt(content.slice(meta.title.length).replace(/^[. ]+/, ""), patterns, isFromStart);
  const pageTitle = createElement("p", { className: "page-title" }, meta.page);
  return createElement("li", {}, createElement("a", { href: url }, meta.title), pageTitle, excerpt);
}

function initializeSearchPage(status) {
  const input = document.querySelector(".search-page input");
  const list = document.getElementById("search-hits");
  const moreButton = document.getElementById("search-more");
  let currentSearch, timeoutId;

  // Append a batch of results, and return its first item. One more is read, to learn if there are more.
  async function appendBatch(search) {
    list.ariaBusy = "true";
    let message;
    try {
      while (search.pending.length <= BATCH_SIZE) {
        const { value, done } = await search.hits.next();
        if (done) break;
        search.pending.push(value);
      }
    } catch {
      indexPromise = undefined;
      message = "The search index did not load. Check the connection, and reload the page.";
    }
    if (search !== currentSearch) return;
    const items = search.pending.splice(0, BATCH_SIZE).map(renderHit);
    if (!search.itemCount) list.replaceChildren();
    list.append(...items);
    search.itemCount += items.length;
    moreButton.hidden = !search.pending.length;
    const count = `${search.itemCount || "No"} result${search.itemCount === 1 ? "" : "s"}`;
    const summary = `${moreButton.hidden ? "" : "The first "}${count} for “${search.query}”`;
    status.textContent = message ?? (search.query && summary);
    list.ariaBusy = "false";
    return items[0];
  }

  function startSearch() {
    clearTimeout(timeoutId);
    const query = input.value.trim();
    history.replaceState(null, "", query ? `?${new URLSearchParams({ q: query })}` : location.pathname);
    const hits = splitWords(query).length ? findHits(query) : [].values();
    currentSearch = { query, hits, pending: [], itemCount: 0 };
    status.textContent = "Searching…";
    appendBatch(currentSearch);
  }

  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    startSearch();
  });
  input.addEventListener("input", () => {
    clearTimeout(timeoutId);
    timeoutId = setTimeout(startSearch, DEBOUNCE_MILLISECONDS);
  });
  moreButton.addEventListener("click", async () => {
    if (list.ariaBusy !== "true") (await appendBatch(currentSearch))?.querySelector("a").focus();
  });
  input.value ||= (new URLSearchParams(location.search).get("q") ?? "").slice(0, input.maxLength);
  // Focus would open a phone's keyboard over the results.
  if (!input.value || matchMedia("(hover: hover)").matches) input.focus({ preventScroll: true });
  startSearch();
}

// The page of a result

// Return the text nodes of the record that `target` starts, without those of its subsections.
function listTextNodes(target) {
  const roots = target.matches("dt") ? [target, target.nextElementSibling] : [target];
  const section = target.closest("section[id]");
  const textNodes = [];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) textNodes.push(walker.currentNode);
  }
  return textNodes.filter(
    ({ parentElement }) => parentElement.closest("section[id]") === section && !parentElement.closest(UNSEARCHED_SELECTOR),
  );
}

function highlightHit() {
  const target = document.querySelector(":target");
  const phrases = new URLSearchParams(location.search).getAll("highlight").filter((phrase) => splitWords(phrase).length);
  if (!target || !phrases.length) return;
  const textNodes = listTextNodes(target);
  const pattern = createPatterns(phrases).find((candidate) => textNodes.some(({ data }) => data.search(candidate) >= 0));
  if (!pattern) return;
  const marks = textNodes.flatMap((textNode) => markMatches(textNode, pattern));
  // After a reload or Back, course.js restores the reader's position.
  if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;

  const mark = marks.find((candidate) => candidate.closest("strong, h1, h2, h3, h4, dt")) ?? marks[0];
  for (const details of document.querySelectorAll("article details")) details.open ||= details.contains(mark);

  pinScroll(() => {
    target.scrollIntoView();
    // Keep the heading in the viewport if the match is near it.
    if (mark.getBoundingClientRect().bottom > 0.7 * innerHeight) mark.scrollIntoView({ block: "center" });
  });
}

document.head.append(createElement("link", { rel: "stylesheet", href: new URL("search.css", import.meta.url) }));
const status = document.getElementById("search-status");
if (status) initializeSearchPage(status);
else if (document.readyState === "complete") highlightHit();
// Until the load event, the browser may still scroll to the fragment.
else addEventListener("load", highlightHit);
