# What the traders of protocols_test.c say and remember.
version: 1

enums:
  action: [after, every, cancel, wake, ask, remind, call, call-team, abandon, follow, unfollow, publish, offer, withdraw,
           find]

concepts:
  order:
    performatives: [inform]
    fields:
      action: action
      with: {type: list, of: string, default: []}
      ticks: {type: int, default: 1}

  job:
    performatives: [cfp, accept-proposal, inform]
    fields:
      size: int

  price:
    performatives: [propose]
    fields:
      amount: int
