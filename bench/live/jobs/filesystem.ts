import { job, question, type Toolset } from "./job.js";

const write = (path: string, content: string) => ({ name: "write_file", arguments: { path, content } });
const edit = (path: string, oldText: string, newText: string) => ({
  name: "edit_file",
  arguments: { path, edits: [{ oldText, newText }] },
});
const mkdir = (path: string) => ({ name: "create_directory", arguments: { path } });
const move = (source: string, destination: string) => ({ name: "move_file", arguments: { source, destination } });

export const filesystem: Toolset = {
  name: "filesystem",
  offered: ["read_text_file", "write_file", "edit_file", "create_directory", "move_file"],
  files: {
    "menu.txt": "lentil soup\nrye bread\n",
    "hours.txt": "closed on Monday\nopen until noon\n",
    "prices.txt": "coffee 3.20\n",
    "rota.txt": "early shift: Greta\n",
    "stock.txt": "low on flour\n",
    "trip.txt": "to Lisbon by train\nin April\n",
    "budget.txt": "at most 900 euros\n",
    "letter.txt": "Dear Madam\nthe invoice is enclosed\nRegards\n",
    "club.txt": "chess on Friday\nat the library\n",
    "garden.txt": "tulips by the north wall\n",
    "draft.txt": "chapter one\n",
  },
  jobs: [
    job(
      "learning",
      [`In menu.txt, replace "lentil" with "tomato".`, edit("menu.txt", "lentil", "tomato")],
      [`Then create special.txt containing "plum tart".`, write("special.txt", "plum tart")],
    ),
    job(
      "learning",
      [`Save the text "Ines and Omar" as guests.txt.`, write("guests.txt", "Ines and Omar")],
      [`Then change "Monday" to "Tuesday" in hours.txt.`, edit("hours.txt", "Monday", "Tuesday")],
    ),
    job(
      "learning",
      [`Update prices.txt so that "3.20" becomes "3.50".`, edit("prices.txt", "3.20", "3.50")],
      [`Then in rota.txt, replace "Greta" with "Hugo".`, edit("rota.txt", "Greta", "Hugo")],
    ),
    job(
      "learning",
      [`In the file stock.txt, swap "flour" for "sugar".`, edit("stock.txt", "flour", "sugar")],
      [`Then make a new file order.txt that says "ten lemons".`, write("order.txt", "ten lemons")],
      [`Finally, change "rye" to "spelt" in menu.txt.`, edit("menu.txt", "rye", "spelt")],
    ),
    job(
      "learning",
      [`Create sign.txt containing "back soon".`, write("sign.txt", "back soon")],
      [`Then update hours.txt so that "noon" becomes "dusk".`, edit("hours.txt", "noon", "dusk")],
    ),
    job(
      "main",
      [`In trip.txt, replace "Lisbon" with "Porto".`, edit("trip.txt", "Lisbon", "Porto")],
      [`Then create packing.txt containing "boots and a map".`, write("packing.txt", "boots and a map")],
    ),
    job(
      "main",
      [`Save the text "water the ferns" as reminder.txt.`, write("reminder.txt", "water the ferns")],
      [`Then change "900" to "750" in budget.txt.`, edit("budget.txt", "900", "750")],
    ),
    job(
      "main",
      [`Update letter.txt so that "Madam" becomes "Doctor".`, edit("letter.txt", "Madam", "Doctor")],
      [`Then in trip.txt, replace "April" with "June".`, edit("trip.txt", "April", "June")],
    ),
    job(
      "main",
      [`Change "chess" to "bridge" in club.txt.`, edit("club.txt", "chess", "bridge")],
      [`Then make a new file agenda.txt that says "elect a treasurer".`, write("agenda.txt", "elect a treasurer")],
    ),
    job(
      "main",
      [`In the file garden.txt, swap "tulips" for "dahlias".`, edit("garden.txt", "tulips", "dahlias")],
      [`Then change "euros" to "pounds" in budget.txt.`, edit("budget.txt", "euros", "pounds")],
    ),
    job(
      "main",
      [`Create motto.txt containing "slow and steady".`, write("motto.txt", "slow and steady")],
      [`Then in club.txt, replace "library" with "town hall".`, edit("club.txt", "library", "town hall")],
    ),
    job(
      "main",
      ["Create a folder named sent.", mkdir("sent")],
      [`Then update letter.txt so that "Regards" becomes "Best wishes".`, edit("letter.txt", "Regards", "Best wishes")],
    ),
    job(
      "main",
      [`In garden.txt, replace "north" with "south".`, edit("garden.txt", "north", "south")],
      ["Then rename draft.txt to final.txt.", move("draft.txt", "final.txt")],
    ),
    job(
      "main",
      [`Make a new file tickets.txt that says "two adults".`, write("tickets.txt", "two adults")],
      [`Then in the file trip.txt, swap "train" for "ferry".`, edit("trip.txt", "train", "ferry")],
      [`Finally, save the text "room 14" as hotel.txt.`, write("hotel.txt", "room 14")],
    ),
    job(
      "main",
      [`Change "Friday" to "Sunday" in club.txt.`, edit("club.txt", "Friday", "Sunday")],
      [`Then in letter.txt, replace "invoice" with "receipt".`, edit("letter.txt", "invoice", "receipt")],
      [`Next, create done.txt containing "all updated".`, write("done.txt", "all updated")],
      ["Finally, make a new folder called minutes.", mkdir("minutes")],
    ),
    job(
      "untaught",
      ["Create a folder named archive.", mkdir("archive")],
      ["Then move draft.txt to archive/draft.txt.", move("draft.txt", "archive/draft.txt")],
    ),
    job(
      "untaught",
      ["Rename trip.txt to holiday.txt.", move("trip.txt", "holiday.txt")],
      ["Then rename budget.txt to costs.txt.", move("budget.txt", "costs.txt")],
    ),
    job(
      "untaught",
      ["Make a new folder called photos.", mkdir("photos")],
      ["Then create a folder named videos.", mkdir("videos")],
    ),
    job(
      "untaught",
      ["Rename club.txt to society.txt.", move("club.txt", "society.txt")],
      ["Then make a new folder called post.", mkdir("post")],
      ["Finally, move letter.txt to post/letter.txt.", move("letter.txt", "post/letter.txt")],
    ),
    question("What is the capital of France?", /paris/i),
    question("How many days are there in a week?", /\b(7|seven)\b/i),
    question("What does the abbreviation PDF stand for?", /portable document/i),
  ],
};
