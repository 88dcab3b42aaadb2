const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export default {
  en: {
    unansweredTitle: "What the bot could not answer",
    unansweredCount: (count) =>
      count
        ? `${counted(count, "message")}, grouped by meaning. Untick any that do not belong, then choose a label.`
        : "Nothing to label. Messages that the bot is unsure of will gather here.",
    groupSize: (count) => counted(count, "message"),
    moreGroups: "Show more groups",
    labelAs: "Label as",
    otherIntent: "Choose an intent",
    applyLabel: "Label",
    outOfScope: "Out of scope",
    labelled: (count, title) => `${counted(count, "message")} labelled as ${title}.`,
    newIntent: "New intent",
    newIntentHint: "The ticked messages become its examples. Customers get the answer after you retrain and switch.",
    intentTitle: "Title",
    intentAnswer: "Answer",
    intentName: "Name in bot.yml",
    intentTeam: "Team (optional)",
    saveIntent: "Make the intent",
    needsAnswer: "Write a title and an answer in at least one language.",
    versionsTitle: "Versions",
    versionsHint: "Retraining changes nothing for customers until you switch.",
    pending: (labels, intents) =>
      labels
        ? `Not yet in the serving version: ${counted(labels, "label")}` +
          (intents ? ` and ${counted(intents, "new intent")}.` : ".")
        : "No new labels to learn from.",
    retrain: "Retrain",
    training: "Retraining. The bot keeps answering, and you can leave this page.",
    trainingFailed: (cause) => `Retraining failed, and nothing was changed. ${cause}`,
    rollBack: (number) => `Roll back to version ${number}`,
    version: (number) => `Version ${number}`,
    origins: { folder: "From the bot folder", retrain: "Retrained" },
    serving: "Serving",
    switchTo: "Switch to this version",
    switched: (number) => `Version ${number} is now serving.`,
    exportVersion: "Export",
    comparedWith: (number) => `Against version ${number}, on the same held-out messages`,
    goneQuiet: "It answers far fewer messages correctly than the version it came from. Compare before you switch.",
    difference: "Change",
    sets: { "new labels": "New labels", "earlier examples": "Earlier examples" },
    setSize: (name, count) => `${name} (${count.toLocaleString("en")})`,
    comparedOutcomes: { right: "Right", wrong: "Wrong", unanswered: "Unanswered" },
  },
  ko: {
    unansweredTitle: "봇이 답하지 못한 메시지",
    unansweredCount: (count) =>
      count
        ? `메시지 ${count.toLocaleString("ko")}개를 뜻이 비슷한 것끼리 묶었어요. 맞지 않는 메시지는 체크를 풀고 분류해 주세요.`
        : "분류할 메시지가 없어요. 봇이 확신하지 못한 메시지가 여기에 모여요.",
    groupSize: (count) => `메시지 ${count}개`,
    moreGroups: "묶음 더 보기",
    labelAs: "분류하기",
    otherIntent: "의도 선택",
    applyLabel: "적용",
    outOfScope: "상담 범위 밖",
    labelled: (count, title) => `메시지 ${count}개를 분류했어요: ${title}`,
    newIntent: "새 의도",
    newIntentHint: "체크한 메시지가 예문이 돼요. 다시 학습하고 전환하면 고객에게 이 답변을 보내요.",
    intentTitle: "제목",
    intentAnswer: "답변",
    intentName: "bot.yml에 쓸 이름",
    intentTeam: "담당 팀(선택)",
    saveIntent: "의도 만들기",
    needsAnswer: "적어도 한 언어로 제목과 답변을 적어 주세요.",
    versionsTitle: "버전",
    versionsHint: "다시 학습해도 전환하기 전에는 고객 응대가 바뀌지 않아요.",
    pending: (labels, intents) =>
      labels
        ? `사용 중인 버전에 아직 없는 내용: 분류 ${labels.toLocaleString("ko")}건` +
          (intents ? `, 새 의도 ${intents}개` : "")
        : "새로 학습할 분류가 없어요.",
    retrain: "다시 학습",
    training: "학습 중이에요. 봇은 계속 응대하고, 이 페이지를 떠나도 괜찮아요.",
    trainingFailed: (cause) => `학습에 실패했어요. 바뀐 것은 없어요. ${cause}`,
    rollBack: (number) => `되돌리기(버전 ${number})`,
    version: (number) => `버전 ${number}`,
    origins: { folder: "봇 폴더에서 가져옴", retrain: "다시 학습함" },
    serving: "사용 중",
    switchTo: "이 버전으로 전환",
    switched: (number) => `지금 사용 중: 버전 ${number}`,
    exportVersion: "내보내기",
    comparedWith: (number) => `학습에 쓰지 않은 같은 메시지로 비교(버전 ${number} 대비)`,
    goneQuiet: "바탕이 된 버전보다 맞게 답하는 메시지가 훨씬 적어요. 전환하기 전에 비교해 보세요.",
    difference: "변화",
    sets: { "new labels": "새로 분류한 메시지", "earlier examples": "기존 예문" },
    setSize: (name, count) => `${name}(${count.toLocaleString("ko")}개)`,
    comparedOutcomes: { right: "정답", wrong: "오답", unanswered: "답하지 않음" },
  },
};
