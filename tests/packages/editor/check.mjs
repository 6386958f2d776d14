// Completion, definition, hover and rename inside the macros. A `$` is the cursor.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { File, start, stop } from "./client.mjs";

let trees, systems, shared;
before(async () => {
  await start();
  trees = new File("src/trees.rs");
  systems = new File("src/systems.rs");
  shared = new File("src/shared.rs");
});
after(stop);

async function offered(old, typed) {
  const list = await trees.ask("completion", typed, { old });
  return (list?.items ?? []).map((item) => (item.filterText ?? item.label).replace("()", "")).sort();
}

const IN_A_FUNCTION = "Action::Shoot(4)";

// The text to replace, and where an expression is typed in its place.
const PLACES = {
  "a let": ["npc.ammo / 2", "@"],
  "a statement": ["npc.fear *= 0.5;", "@;"],
  "an unfinished statement": ["npc.fear *= 0.5;", "@"],
  "a condition": ["npc.ammo == 0", "@"],
  "a later condition": ["spare > 9", "spare > 9 && @"],
  "an action": ["Action::Reload\n", "@\n"],
  "a scrutinee": ["npc.ammo % 3", "@"],
  "a guard of a match": ["now > 5", "@"],
  "a labelled action": ["Rest: Action::Idle", "Rest: @"],
  "a roll": ["npc.fear / 3.0", "@"],
  "a duration": ["now, 30", "now, @"],
  "a weight": ["npc.fear + 1.0", "@"],
  "an argument of a sub-tree": ["spare + 1", "@"],
  "a margin": ["0.15", "@"],
  "a score": ["foe.threat * 2.0", "2.0 * @"],
  "items": ["npc.foes.iter()", "@"],
  "a guard": ["foe.id > 0", "@"],
  "an if let": ["&npc.cover", "@"],
  "the action of an arm": ["Action::Shoot(foe.id)", "@"],
  "the else arm": ["Action::Shoot(9)", "@"],
  "a new arm": ["else => Action::Shoot(9),", "@"],
  "an unfinished let": ["npc.ammo / 2;", "@"],
  "an unfinished if": ["Action::Reload\n", "if @\n"],
  "an unfinished guard": ["else => Action::Shoot(9),", "0.5 if @"],
  "an unfinished for": ["else => Action::Shoot(9),", "0.5 for foe in @"],
  "a closure": ["foe.id > 0", "npc.foes.iter().any(|other| @)"],
  "a macro": ["npc.fear *= 0.5;", "assert!(@);"],
  "a tree in a function": ["npc.ammo > 77", "@"],
  "a new arm before another": ["/// shoot", "@"],
  "a when": ["npc.ammo == EMPTY", "@"],
  "an unfinished when": ["spare <= 9;", "@"],
};

for (const [name, [old, form]] of Object.entries(PLACES)) {
  test(`completes in ${name}`, async () => {
    const typing = (text) => offered(old, form.replace("@", () => text));
    for (const [text, wanted] of [
      ["npc.am$", "ammo"],
      ["npc.$", "foes"],
      ["Action::$", "Reload"],
      ["Action::Sh$", "Shoot"],
      ["np$", "npc"],
    ]) {
      const words = await typing(text);
      assert(words.includes(wanted), `${text} offers ${words}`);
      if (/[.:]/.test(text)) assert.deepEqual(words, await offered(IN_A_FUNCTION, text), text);
      assert.deepEqual(words.filter((word) => /^__|^self\./.test(word)), [], text);
    }
  });
}

test("completes bindings and sub-trees", async () => {
  for (const [old, typed, wanted] of [
    ["foe.threat * 2.0", "foe.$", "threat"],
    ["foe.id > 0", "foe.$", "id"],
    ["Shoot(foe.id)", "Shoot(foe.$)", "id"],
    ["spot.threat", "spot.th$", "threat"],
    ["spot.threat", "$", "spot"],
    ["Shoot(spot.id)", "Shoot(sp$)", "spot"],
    ["npc.ammo == 0", "$", "spare"],
    ["tree Last(now),", "tree La$,", "Last"],
    [IN_A_FUNCTION, "Soldier::$", "explain"],
    ["spare <= 9", "sp$", "spare"],
    ["is Action::Reload when", "is Action::$ when", "Shoot"],
    ["reaches Rest", "reaches Ca$", "Calm"],
  ]) {
    assert((await offered(old, typed)).includes(wanted), typed);
  }
});

/** Checks that going to the definition from `use` ends only at `declaration`. */
async function leadsTo(file, use, declaration) {
  const targets = await file.ask("definition", use);
  const expected = file.saved.indexOf(declaration.replace("$", "")) + declaration.indexOf("$");
  assert.deepEqual([...new Set(targets.map(({ range }) => file.offset(range.start)))], [expected], use);
}

/** Checks that renaming at `use` changes the words that `pattern` finds, and nothing else. */
async function renames(file, use, pattern, newName) {
  const { documentChanges } = await file.ask("rename", use, { newName });
  let text = file.saved;
  const edits = documentChanges.flatMap((it) => it.edits).map(({ range, newText }) => [file.offset(range.start), file.offset(range.end), newText]);
  for (const [start, end, newText] of edits.sort((a, b) => b[0] - a[0])) {
    text = text.slice(0, start) + newText + text.slice(end);
  }
  assert.equal(text, file.saved.replace(pattern, newName), use);
}

test("finds definitions from a tree", async () => {
  await leadsTo(trees, "npc.$ammo == 0", "pub $ammo");
  await leadsTo(trees, "$npc.ammo == 0", "Soldier($npc");
  await leadsTo(trees, "Shoot($foe.id)", "for $foe");
  await leadsTo(trees, "tree $Heal(npc, spare", "pub tree $Heal");
  await leadsTo(trees, "SoldierNode::$Calm", "else $Calm");
  await leadsTo(trees, "== $EMPTY", "const $EMPTY");
  await leadsTo(trees, "when $spare", "let $spare");
  await leadsTo(trees, "reaches $Rest", "=> $Rest");
  await leadsTo(trees, "ensure $Soldier is", "pub tree $Soldier");
});

test("renames in a tree", async () => {
  await renames(trees, "npc.$ammo == 0", /\bammo\b/g, "rounds");
  await renames(trees, "$spare > 9", /\bspare\b/g, "half");
  await renames(trees, "> $limit", /\blimit\b/g, "most");
  await renames(trees, "Shoot($foe.id)", /\bfoe\b/g, "enemy");
  await renames(trees, "tree $Heal(npc, spare", /\bHeal\b/g, "Mend");
  await renames(trees, "else $Calm", /\bCalm\b/g, "Easy");
  await renames(trees, "pub tree $Soldier", /\bSoldier/g, "Trooper");
});

test("finds definitions from rules, tables, formulas and expects", async () => {
  for (const [use, declaration] of [
    ["and $distance is very", "input $distance"],
    ["is very $near", "$near: falling"],
    ["if $armed", "input $armed"],
    ["then $fear is wary", "output $fear"],
    ["fear is $wary", "$wary: 10"],
    ["ammo is $low", "{ $low, loads"],
    ["table $fear", "output $fear"],
    ["by distance, $health", "input $health"],
    ["$low        good", "{ $low, good"],
    ["$far:  calm", "$far: rising"],
    ["$terrified  wary", "$terrified: 100"],
    ["10 + $distance", "input $distance"],
    ["falling(5, $REACH)", "const $REACH"],
    ["from $fear", "output $fear"],
    ["{ $distance: 40", "input $distance"],
    ["$mood: Easy", "output $mood"],
  ]) {
    await leadsTo(systems, use, declaration);
  }
});

test("describes the names in a system", async () => {
  for (const [use, description] of [
    ["and $distance is very", /To the enemy[^]*0\.\.=40/],
    ["is very $near", /stone.s throw[^]*falling\(5, 25\)/],
    ["$terrified  wary", /100/],
    ["stance is $Crouched", /Stance[^]*Crouched/],
    ["falling(5, $REACH)", /25/],
  ]) {
    assert.match((await systems.ask("hover", use)).contents.value, description);
  }
});

test("renames in a system and in the code that uses it", async () => {
  await renames(systems, "and $distance is very", /\bdistance\b/g, "range");
  await renames(systems, "input $distance", /\bdistance\b/g, "range");
  await renames(systems, "other.eval().$fear", /\bfear\b/g, "dread");
  await renames(systems, "$near: terrified", /\bnear\b/g, "close");
  await renames(systems, "$calm: 0", /\bcalm\b/g, "still");
  await renames(systems, "ammo is $low", /(?<=ammo is |ammo\.)low|low(?=, loads)/g, "scarce");
  await renames(systems, "stance is $Crouched", /\bCrouched\b/g, "Kneeling");
  await renames(systems, "Stance::$Crouched", /\bCrouched\b/g, "Kneeling");
  await renames(systems, "stance: $Stance {", /\bStance\b/g, "Posture");
  await renames(systems, "mood: $Easy", /\bEasy\b/g, "Loose");
  await renames(systems, "rising(5, $REACH)", /\bREACH\b/g, "SPAN");
  await renames(systems, "system $Danger", /\bDanger\b/g, "Peril");
});

test("follows shared items, and inputs in shapes and weights", async () => {
  for (const [use, declaration] of [
    ["5..=$FULL", "const $FULL"],
    ["$FULL / 2", "const $FULL"],
    ["falling(20, $HALF)", "const $HALF"],
    ["other in $Health", "terms $Health"],
    ["other is $low", "$low: falling"],
    ["falling($reach", "input $reach"],
    ["with $timid", "input $timid"],
  ]) {
    await leadsTo(shared, use, declaration);
  }
  for (const [use, description] of [
    ["5..=$FULL", /When unhurt/],
    ["other in $Health", /Of any creature/],
    ["gap is $near", /falling\(reach \/ 2, reach\)/],
    ["own is $low", /falling\(20, 50\)/],
  ]) {
    assert.match((await shared.ask("hover", use)).contents.value, description);
  }
  await renames(shared, "5..=$FULL", /\bFULL\b/g, "WHOLE");
  await renames(shared, "other in $Health", /\bHealth\b/g, "Vigour");
  await renames(shared, "own is $low", /\blow\b/g, "poor");
  await renames(shared, "falling($reach", /\breach\b/g, "span");
  await renames(shared, "task is $Guard", /\bGuard\b/g, "Watch");
});

test("shows no error of its own", async () => {
  for (const file of [trees, systems, shared]) {
    assert.deepEqual((await file.ask("diagnostic", "$use fuzzy_rules")).items, []);
  }
  const { items } = await trees.ask("diagnostic", "npc.$hq == 0", { old: "npc.ammo == 0" });
  assert.match(items.map((item) => item.message).join(), /hq/);
});
